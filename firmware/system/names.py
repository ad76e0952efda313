"""The installer fills this module with the names that only rare code has.

MicroPython keeps each name for good, wherever the heap has room when it first meets that name. Met
here, at the start, they lie together and break up no gap later.
"""
