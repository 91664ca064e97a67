# What every segmentd container has. compose.yaml and cluster.yaml extend it.
services:
  server:
    build: ../..
    restart: unless-stopped
    stop_grace_period: 40s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 4g
