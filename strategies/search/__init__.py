"""Strategies that are written once, against the position, for any game that has one."""
