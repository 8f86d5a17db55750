"""What every operation is given: its context, its caller and the shape of its reply."""
