"""What a paper says of a study itself: who took part, what they did, and whose methods were used."""
