"""What Daphne's socket subclass and the static files' wrapper save over the libraries' own parts."""
