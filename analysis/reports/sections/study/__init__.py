"""What a paper says of a study itself: who took part, what they were told, and what they did."""
