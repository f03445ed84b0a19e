"""The log of rolls, its photos, exports and fairness figures."""
