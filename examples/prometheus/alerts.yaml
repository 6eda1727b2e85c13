# Prometheus alerting rules for the manager's metrics. docs/operations.md describes each metric.
groups:
- name: capaso
  rules:
  - alert: CAPASOStalled
    expr: sum by (kind, reason) (capaso_stalled_objects) > 0
    for: 10m
    labels:
      severity: warning
    annotations:
      summary: "{{ $value }} {{ $labels.kind }} objects need a person: {{ $labels.reason }}"
      description: The Ready condition of each names the Azure resource and the cause.
  - alert: CAPASODeletionStuck
    expr: sum by (kind) (capaso_azure_resources{state="deleting"}) > 0
    for: 1h
    labels:
      severity: warning
    annotations:
      summary: "{{ $labels.kind }} resources have been deleting for an hour"
  - alert: CAPASOClusterLeftPaused
    expr: capaso_paused_clusters > 0
    for: 12h
    labels:
      severity: info
    annotations:
      summary: "{{ $value }} clusters are paused, so their machines are neither replaced nor scaled"
  - alert: CAPASOManyOrphansDeleted
    expr: sum(increase(capaso_orphans_deleted_total[15m])) > 20
    labels:
      severity: warning
    annotations:
      summary: An edit has deleted many Azure resources; check that it was meant
  - alert: CAPASOSlowMachines
    expr: histogram_quantile(0.9, sum by (le) (rate(capaso_time_to_ready_seconds_bucket{kind="AzureMachine"}[1h]))) > 640
    labels:
      severity: info
    annotations:
      summary: One machine in ten takes over ten minutes to be provisioned
  - alert: CAPASODown
    expr: absent(capaso_paused_clusters)
    for: 10m
    labels:
      severity: critical
    annotations:
      summary: The manager is not being scraped
