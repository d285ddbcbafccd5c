import java.lang.management.ManagementFactory;

/** Spends so many milliseconds of CPU time in branch(). */
public class Spin {
	// Recursion keeps it from being inlined away, and `left` needs a register across a call.
	static long branch(int depth, long state) {
		if (depth == 0)
			return state * 31 + (state >>> 7);
		final long left = branch(depth - 1, state);
		return left ^ branch(depth - 1, left + depth);
	}

	public static void main(String[] arguments) {
		final long end = Long.parseLong(arguments[0]) * 1000000;
		long state = 1;

		System.out.println("started");
		while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < end)
			state += branch(20, state);
		System.out.println(state);
	}
}
