"""Games that users' files add, as subclasses of `Rules`."""
