"""What a ballot asks, and which answers fit it. Nothing here needs Django."""
