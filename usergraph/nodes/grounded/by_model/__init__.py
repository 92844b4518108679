"""`strategy.planning=model`: a model chooses each move and its words, and code keeps the goal and may veto them."""
