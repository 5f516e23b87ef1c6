"""What `botprize arena` does, a module for each command."""
