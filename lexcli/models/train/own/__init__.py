"""Users' own games: their code, and Gymnasium environments as games of the compiled learner."""
