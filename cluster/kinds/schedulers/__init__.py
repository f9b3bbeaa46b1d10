"""What is installed beside Volcano's and Koordinator's schedulers."""
