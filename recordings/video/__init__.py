"""From users' videos to clips that differ only in what they show, with no Django. `settings` alone loads quickly."""
