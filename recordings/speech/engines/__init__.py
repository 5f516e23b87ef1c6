"""The programs that run Whisper's weights, behind one interface."""
