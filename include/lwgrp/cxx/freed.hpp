// Freeing a request.
//
// The library does not say when a freed operation has finished. That matters only if it works on a
// packed copy of a view: the copy must live until then, and a receive's must go back to the view.
// So such a request is kept here instead, and is tested at the end of each later call.
#ifndef LWGRP_CXX_FREED_HPP
#define LWGRP_CXX_FREED_HPP

#include "request.hpp"

#include <algorithm>
#include <iterator>
#include <mutex>

namespace lwgrp
{
namespace detail
{

class freed_requests
{
public:
    /// Take over a request, which stays as it is if this throws.
    static void add(request &freed)
    {
        freed_requests &self = instance();
        const std::lock_guard<std::recursive_mutex> lock(self.mutex_);
        self.requests_.push_back(std::move(freed));
        after_each_call = complete_finished;
    }

private:
    /// MPI_Finalize runs the newest callback first, so this one comes before the library's.
    freed_requests()
    {
        int started = 0, ended = 0, key = MPI_KEYVAL_INVALID;
        MPI_Initialized(&started);
        MPI_Finalized(&ended);
        if (started == 0 || ended != 0)
            return;
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, complete_all, &key, nullptr);
        MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
        MPI_Comm_free_keyval(&key);
    }

    /// It is never destroyed, since the destructor of another static object may call MPI_Finalize.
    static freed_requests &instance()
    {
        static auto *const only = new freed_requests;
        return *only;
    }

    static void report(const std::exception &failure) noexcept
    {
        std::fprintf(stderr, "lwgrp::request was freed, and has failed: %s\n", failure.what());
    }

    static void complete_finished() noexcept
    {
        try {
            freed_requests &self = instance();
            const std::lock_guard<std::recursive_mutex> lock(self.mutex_);
            self.test_each();
        } catch (const std::exception &failure) {
            report(failure);
        }
    }

    /// The list is taken out meanwhile, since the test and an error handler both come back here.
    void test_each()
    {
        std::vector<request> tested = std::exchange(requests_, {});
        if (tested.empty())
            return;
        try {
            test_some(tested);
        } catch (const std::exception &failure) {
            report(failure);
        }
        const auto is_null = [](const request &each) { return !each; };
        tested.erase(std::remove_if(tested.begin(), tested.end(), is_null), tested.end());
        tested.swap(requests_);
        std::move(tested.begin(), tested.end(), std::back_inserter(requests_));
        if (requests_.empty())
            after_each_call = nullptr;
    }

    /// A request's destructor waits for a send, and cancels a receive that has no message.
    static int complete_all(MPI_Comm /*comm*/, int /*key*/, void * /*value*/, void * /*state*/)
    {
        complete_finished();
        after_each_call = nullptr;
        instance().requests_.clear();
        return MPI_SUCCESS;
    }

    std::recursive_mutex mutex_;
    std::vector<request> requests_;
};

} // namespace detail

inline void request::free()
{
    if (*this && kind_ != kind::other && !attached_.empty())
        detail::freed_requests::add(*this);
    else
        detail::check(lwgrp_request_free(&handle_));
    *this = request();
}

} // namespace lwgrp

#endif
