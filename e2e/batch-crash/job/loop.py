import os
import subprocess

import resumegate

with open("list") as lines:
    ids = resumegate.each(lines.read().split())
for one in ids:
    sending = subprocess.run([os.environ["JOB_FOLDER"] + "/send.sh", one])
    if sending.returncode == 77:
        ids.refuse()
    else:
        sending.check_returncode()
