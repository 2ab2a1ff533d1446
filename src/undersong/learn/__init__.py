"""General learners. They know no music."""
