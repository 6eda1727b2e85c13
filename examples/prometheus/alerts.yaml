# Prometheus alerting rules for the manager's metrics. docs/operations.md describes each metric.
# Every replica of the manager counts the same objects, so the rules take the largest count and not the sum.
groups:
- name: capaso
  rules:
  - alert: CAPASOStalled
    expr: max by (namespace, cluster, kind, reason) (capaso_stalled_objects) > 0
    for: 10m
    labels:
      severity: warning
    annotations:
      summary: "Cluster {{ $labels.namespace }}/{{ $labels.cluster }} needs a person: {{ $labels.reason }} on {{ $value }} {{ $labels.kind }} objects"
      description: "`capaso tree -n {{ $labels.namespace }} {{ $labels.cluster }}` names the Azure resources and the cause."
  - alert: CAPASODeletionStuck
    expr: max by (kind) (capaso_azure_resources{state="deleting"}) > 0
    for: 1h
    labels:
      severity: warning
    annotations:
      summary: "{{ $labels.kind }} resources have been deleting for an hour"
  - alert: CAPASOClusterLeftPaused
    expr: max(capaso_paused_clusters) > 0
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
  - alert: CAPASOStandingBy
    expr: max(capaso_capz_running) > 0
    for: 10m
    labels:
      severity: critical
    annotations:
      summary: The manager acts on nothing, because CAPZ is running in its management cluster
  - alert: CAPASODown
    expr: absent(capaso_paused_clusters)
    for: 10m
    labels:
      severity: critical
    annotations:
      summary: The manager is not being scraped
