"""Music for an activity: the fourteen of Kim, Aiello and Quercia (2020), and a listener's own."""
