"""The rules of recording, transcribing and coding, shared by pages, the API and the worker."""
