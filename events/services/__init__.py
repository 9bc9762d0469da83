"""What can be done with an event. Call these in the club's scope, unless one says otherwise."""
