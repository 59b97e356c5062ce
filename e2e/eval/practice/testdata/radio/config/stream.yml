main:
  mount: /live
  format: mp3
  bitrate: 128
  max_listeners: 200

mobile:
  mount: /mobile
  format: aac
  bitrate: 128
  max_listeners: 200
