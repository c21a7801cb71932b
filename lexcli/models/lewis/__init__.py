"""The Lewis game: a sender and a receiver that speak in messages of several symbols."""
