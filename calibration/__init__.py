"""Where the tray is, pixels to millimetres, and which way is up at each pixel."""
