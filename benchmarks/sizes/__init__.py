"""Every feature through every interface, on a usual input and on ones far larger."""
