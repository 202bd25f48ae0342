"""How shots come to be: emitters, their volleys, and each shot's place and aim."""
