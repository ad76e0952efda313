"""The desktop: runs the firmware, unchanged, behind fake pins."""
