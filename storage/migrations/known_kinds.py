"""The conditions of the index that finds a newer version's events without reading them all. Neither ever changes."""

# Every append is tested against it, so the two commonest kinds come first.
BEYOND_THE_FIRST_KINDS = """(version > 1 OR (type <> 'speech_given' AND type <> 'turn_opened' AND type NOT IN (
    'match_created', 'seat_taken', 'seat_freed', 'lobby_extended', 'match_started', 'clock_set', 'speech_sealed',
    'turn_missed', 'round_scored', 'scorecard_sealed', 'vote_opened', 'vote_clock_set', 'vote_cast', 'vote_closed',
    'decided', 'plan_proposed', 'overruled', 'fact_added', 'permission_asked', 'permission_answered', 'reminded',
    'match_paused', 'match_resumed', 'closed_early', 'match_ended'
)))"""

# From revision 8, where each kind has a version of its own.
BEYOND_THE_SECOND_KINDS = """((version > 1 AND (version > 2 OR type NOT IN (
    'match_created', 'round_scored', 'scorecard_sealed', 'match_ended'
))) OR (type <> 'speech_given' AND type <> 'turn_opened' AND type NOT IN (
    'match_created', 'seat_taken', 'seat_freed', 'lobby_extended', 'match_started', 'clock_set', 'speech_sealed',
    'turn_missed', 'round_scored', 'scorecard_sealed', 'vote_opened', 'vote_clock_set', 'vote_cast', 'vote_closed',
    'decided', 'plan_proposed', 'overruled', 'fact_added', 'permission_asked', 'permission_answered', 'reminded',
    'match_paused', 'match_resumed', 'closed_early', 'match_ended', 'model_awaited', 'task_reassigned', 'fact_changed',
    'pause_asked', 'pause_declined', 'ballot_sealed'
)))"""
