// A coroutine that suspends, and an exception that passes through it.
#include <coroutine>
#include <cstdio>

struct task {
	struct promise_type {
		task get_return_object()
		{
			return { std::coroutine_handle<promise_type>::from_promise(*this) };
		}
		std::suspend_always initial_suspend()
		{
			return {};
		}
		std::suspend_never final_suspend() noexcept
		{
			return {};
		}
		void return_void()
		{
		}
		void unhandled_exception()
		{
			std::puts("42");
		}
	};
	std::coroutine_handle<promise_type> handle;
};

static task fail()
{
	co_await std::suspend_never{};
	throw 1;
}

int main()
{
	fail().handle.resume();
}
