"""The language of participants' pages. The list of languages is `Study.Language`."""
