"""The condition of the index that finds a newer version's events without reading them all. It never changes."""

# Every append is tested against it, so the two commonest kinds come first.
BEYOND_THE_FIRST_KINDS = """(version > 1 OR (type <> 'speech_given' AND type <> 'turn_opened' AND type NOT IN (
    'match_created', 'seat_taken', 'seat_freed', 'lobby_extended', 'match_started', 'clock_set', 'speech_sealed',
    'turn_missed', 'round_scored', 'scorecard_sealed', 'vote_opened', 'vote_clock_set', 'vote_cast', 'vote_closed',
    'decided', 'plan_proposed', 'overruled', 'fact_added', 'permission_asked', 'permission_answered', 'reminded',
    'match_paused', 'match_resumed', 'closed_early', 'match_ended'
)))"""
