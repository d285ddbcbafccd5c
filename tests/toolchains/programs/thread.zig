// A thread, an error union and a function that is made at compile time.
const std = @import("std");

fn sum(comptime T: type, a: T, b: T) !T {
    return std.math.add(T, a, b);
}

fn say() !void {
    var buffer: [8]u8 = undefined;
    const text = try std.fmt.bufPrint(&buffer, "{d}\n", .{try sum(u8, 40, 2)});
    _ = std.os.linux.write(1, text.ptr, text.len);
}

pub fn main() !void {
    (try std.Thread.spawn(.{}, say, .{})).join();
}
