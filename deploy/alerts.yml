# Example alerts for Prometheus.
groups:
  - name: hustings
    rules:
      - alert: HustingsCannotStore
        # No series at all means that no host answers. A standby gives none.
        expr: max(hustings_database_writable) == 0 or absent(hustings_database_writable)
        for: 2m
        annotations:
          summary: No host can store, so every match is waiting.
      - alert: HustingsChatIsDown
        # An average, because two programs that share a Telegram token win by turns.
        expr: avg_over_time(hustings_adapter_up[10m]) < 0.5
        for: 5m
        annotations:
          summary: "{{ $labels.adapter }} was down for most of the last 10 minutes."
      - alert: HustingsModelCallsFail
        expr: >
          sum(increase(hustings_model_call_seconds_count{outcome="failed"}[15m]))
          > 3 + 0.25 * sum(increase(hustings_model_call_seconds_count[15m]))
        annotations:
          summary: Over a quarter of model calls failed in the last 15 minutes.
      - alert: HustingsBudgetIsLow
        expr: hustings_daily_budget_left_usd < 2
        for: 10m
        annotations:
          summary: Under $2 of the day's budget is free, so new matches may be refused.
