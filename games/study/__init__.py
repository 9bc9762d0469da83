"""What can be learnt from a finished round's record. As pure as the engine."""
