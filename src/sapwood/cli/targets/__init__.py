"""What the commands read and print for each kind of target."""
