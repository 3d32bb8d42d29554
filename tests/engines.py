"""Private PostgreSQL, MariaDB and Redis Cluster servers, to run the suite on other engines."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from getpass import getuser
from pathlib import Path

from example_project.servers import Process, RedisServer, free_port


def postgres_folder():
    """Where PostgreSQL's programs are, or None. Debian keeps them off PATH."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    return next((Path(program).parent for program in found if program), None)


class PostgresServer(Process):
    """Listens on a socket in its own folder only."""

    def __init__(self):
        self.programs, self.port = postgres_folder(), 5432
        self.folder = Path(tempfile.mkdtemp(prefix="belief-pg-"))
        self.address = {"HOST": str(self.folder), "PORT": self.port}
        how = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "nobody")
            how["user"] = "nobody"
        data = self.folder / "data"
        initdb = [self.programs / "initdb", data, "-U", "postgres", "-E", "UTF8", "--no-sync"]
        subprocess.run([*initdb, "--no-locale"], check=True, capture_output=True, **how)
        options = ["-D", data, "-k", self.folder, "-h", "", "-F"]
        super().__init__([self.programs / "postgres", *options], self.folder / "log", **how)

    def start(self):
        super().start()
        ready = [self.programs / "pg_isready", "-q", "-h", self.folder, "-U", "postgres"]
        self.wait_until(lambda: subprocess.run(ready).returncode == 0)

    def stop(self):
        self.child.send_signal(signal.SIGINT)
        self.child.wait(60)

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class MariaDBServer(Process):
    """Listens on a socket in its own folder only, with Debian's case-blind collation."""

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="belief-maria-"))
        self.address = {"HOST": str(self.folder / "socket")}
        common = ["--no-defaults", f"--datadir={self.folder / 'data'}", f"--user={getuser()}"]
        install = ["mariadb-install-db", *common, "--auth-root-authentication-method=normal"]
        subprocess.run(install, check=True, capture_output=True)
        options = [
            f"--socket={self.address['HOST']}",
            "--skip-networking",
            "--character-set-server=utf8mb4",
            "--innodb-flush-log-at-trx-commit=0",
        ]
        program = shutil.which("mariadbd") or "/usr/sbin/mariadbd"
        super().__init__([program, *common, *options], self.folder / "log")

    def start(self):
        super().start()
        ping = ["mariadb-admin", "--no-defaults", "-S", self.address["HOST"], "-u", "root", "ping"]
        self.wait_until(lambda: subprocess.run(ping, capture_output=True).returncode == 0)

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


@contextmanager
def redis_cluster(folder):
    """Three primaries. Gives the first."""
    with ExitStack() as running:
        nodes = []
        for number, slots in enumerate([(0, 5460), (5461, 10922), (10923, 16383)]):
            bus = free_port()
            options = ("--cluster-enabled", "yes", "--cluster-port", bus)
            node = running.enter_context(
                RedisServer(folder / str(number), *options, password=False)
            )
            node.client.execute_command("CLUSTER", "ADDSLOTSRANGE", *slots)
            for other in nodes:
                other.client.execute_command("CLUSTER", "MEET", "127.0.0.1", node.port, bus)
            nodes.append(node)
        for node in nodes:
            node.wait_until(lambda n=node: n.client.cluster("info")["cluster_state"] == "ok")
        yield nodes[0]
