"""What follows an incident: reactions, children and endings."""
