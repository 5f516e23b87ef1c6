"""Audio and video, and what is made from them."""
