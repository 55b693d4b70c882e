/** What the guest's first process writes to the kernel's log. `read-console.ts` reads it. */
export const SAYS = {
  started: "oopsdesk: the reproducer starts",
  ended: "oopsdesk: the reproducer",
  output: "oopsdesk: its output:",
};

/**
 * The guest's whole user space, compiled with SECONDS defined. The reproducer's own output is held back until the end,
 * so that it can neither garble a crash report nor pass for one.
 */
export const GUEST_INIT = String.raw`
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int kmsg;
static char said[300];
/* Not dprintf, which seeks first, and /dev/kmsg refuses that. */
#define SAY(format, ...) write(kmsg, said, snprintf(said, sizeof(said), "<0>" format "\n", ##__VA_ARGS__))

static void mount_at(const char *type, const char *path)
{
	mkdir(path, 0777);
	mount(type, path, type, 0, NULL);
}

static int has_ended(pid_t child, int seconds, int *status)
{
	for (int tenths = 0; tenths < seconds * 10; tenths++) {
		if (waitpid(child, status, WNOHANG) == child)
			return 1;
		usleep(100000);
	}
	return 0;
}

int main(void)
{
	char line[200];
	int status = 0;

	mount_at("devtmpfs", "/dev");
	mount_at("devpts", "/dev/pts");
	mount_at("proc", "/proc");
	mount_at("sysfs", "/sys");
	mount_at("debugfs", "/sys/kernel/debug");
	mount_at("configfs", "/sys/kernel/config");
	mount_at("tmpfs", "/tmp");
	kmsg = open("/dev/kmsg", O_WRONLY | O_CLOEXEC);

	SAY("${SAYS.started}");
	pid_t child = fork();
	if (child == 0) {
		int output = open("/output", O_WRONLY | O_CREAT, 0600);
		dup2(output, 1);
		dup2(output, 2);
		close(output);
		chdir("/tmp");
		execl("/repro", "repro", NULL);
		perror("exec");
		_exit(127);
	}
	int by_itself = child > 0 && has_ended(child, SECONDS, &status);
	kill(-1, SIGKILL);
	int killed = child > 0 && !by_itself && has_ended(child, 10, &status);
	/* Many crashes come later, from a timer, a workqueue or an RCU callback. */
	sleep(2);

	if (by_itself && WIFEXITED(status))
		SAY("${SAYS.ended} exited with status %d", WEXITSTATUS(status));
	else if (by_itself)
		SAY("${SAYS.ended} died of signal %d", WTERMSIG(status));
	else if (killed)
		SAY("${SAYS.ended} was still running after %d s", SECONDS);
	else
		SAY("${SAYS.ended} hung and could not be killed");
	FILE *output = fopen("/output", "r");
	for (int lines = 0; output && lines < 20 && fgets(line, sizeof(line), output); lines++)
		SAY("${SAYS.output} %.*s", (int)strcspn(line, "\n"), line);
	reboot(RB_AUTOBOOT);
	return 0;
}
`;
