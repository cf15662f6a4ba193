# SPDX-License-Identifier: GPL-2.0-or-later
"""A cluster that also has MariaDB and slurmdbd of its own."""
from __future__ import annotations

import subprocess

from cluster import PATIENCE, STOCK, Cluster, wait_for


class AccountingCluster(Cluster):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.settings = self.settings | {
            "AccountingStorageType": "accounting_storage/slurmdbd",
            "AccountingStorageHost": "127.0.0.1", "AccountingStoragePort": str(self.port + 98),
            "AccountingStoragePass": f"{self.folder}/munge.socket"}

    def start_services(self) -> None:
        super().start_services()
        self._start_database()
        self._start_slurmdbd()

    def _start_database(self) -> None:
        options = ["--no-defaults", f"--datadir={self.folder}/database", "--user=root",
                   f"--tmpdir={self.folder}", "--innodb-flush-log-at-trx-commit=0",
                   "--innodb-log-file-size=16M"]
        subprocess.run(["mariadb-install-db", *options, "--force", "--skip-test-db"], check=True,
                       capture_output=True, timeout=PATIENCE)
        socket = self.folder / "database.socket"
        self.spawn("mariadbd", "mariadbd", *options, f"--socket={socket}", "--skip-grant-tables",
                   "--bind-address=127.0.0.1", f"--port={self.port + 99}")
        # slurmdbd can do this itself, but then fails with some versions of the client library.
        create = f"mariadb --no-defaults -S {socket} -e 'create database slurm_acct_db'"
        wait_for(lambda: self.attempt(create).returncode == 0, "MariaDB")

    def _start_slurmdbd(self) -> None:
        settings = {
            "AuthInfo": f"socket={self.folder}/munge.socket", "SlurmUser": "root",
            "DbdHost": "localhost", "DbdPort": self.port + 98, "PluginDir": STOCK,
            "LogFile": self.folder / "slurmdbd.log", "PidFile": self.folder / "slurmdbd.pid",
            "StorageType": "accounting_storage/mysql", "StorageHost": "127.0.0.1",
            "StoragePort": self.port + 99, "StorageUser": "root"}
        conf = self.folder / "slurmdbd.conf"
        conf.write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        conf.chmod(0o600)
        self.spawn("slurmdbd", "slurmdbd", "-D")
        wait_for(lambda: self.attempt("sacctmgr show cluster").returncode == 0, "slurmdbd")
        self.run("sacctmgr -i add cluster test")

    def add_qos(self, name: str, settings: str = "") -> None:
        """Adds one that root may use, and waits for the controller to know that."""
        self.run(f"sacctmgr -i add qos {name} {settings}")
        self.run(f"sacctmgr -i modify user root set qos+={name}")
        trial = f"sbatch --test-only --qos={name} --wrap true"
        wait_for(lambda: self.attempt(trial).returncode == 0, "the QOS")
