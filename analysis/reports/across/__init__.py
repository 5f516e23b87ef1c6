"""One report on several studies. It is put together from the studies' own reports."""
