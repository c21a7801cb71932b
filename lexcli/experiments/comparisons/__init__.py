"""FiLex against trained agents, in a published study or in anyone's files of results."""
