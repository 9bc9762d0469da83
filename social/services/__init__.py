"""Finding people again: friends, who is here, recent opponents and invitations."""
