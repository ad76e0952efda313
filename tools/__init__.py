"""What runs on a desktop to build, install and measure the firmware."""
