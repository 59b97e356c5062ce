target: /mnt/backup
keep: 7
folders:
  - data
  - config
