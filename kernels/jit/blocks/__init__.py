"""Vector code for one block of lanes at a time, on flat arrays and those inside records.

`lanewise.py` takes whole arrays in step. Here a function may read an array at several offsets, and
can give back a set of lanes, so it suits sifting the many small cases within one position.
"""
