// Jolt's jobs and scratch memory. The job system owns no thread: whoever steps drains its queue,
// and the engine's workers join in through `help`.
#pragma once

#include <Jolt/Core/JobSystem.h>
#include <Jolt/Core/TempAllocator.h>

#include <deque>
#include <mutex>
#include <string_view>
#include <thread>

class Jobs final : public JobSystem {
public:
    int concurrency = 1;
    std::atomic<bool> is_stepping{false};
    // Gives what to run in place of each of a step's jobs, by its name.
    std::function<JobFunction(std::string_view, const JobFunction &)> wrap;

    void help() {
        while (is_stepping.load(std::memory_order_acquire)) run_one_or_yield();
    }

    int GetMaxConcurrency() const override { return concurrency; }

    JobHandle CreateJob(const char *name, ColorArg color, const JobFunction &work, uint32 dependencies) override {
        unfinished.fetch_add(1);
        Job *job = new Job(name, color, this, wrap(name, work), dependencies);
        JobHandle handle(job);
        if (dependencies == 0) QueueJob(job);
        return handle;
    }

    Barrier *CreateBarrier() override { return &barrier; }
    void DestroyBarrier(Barrier *) override {}

    // A step has one barrier, which holds every job.
    void WaitForJobs(Barrier *) override {
        while (unfinished.load() > 0) run_one_or_yield();
    }

private:
    struct NoBarrier final : Barrier {
        void AddJob(const JobHandle &) override {}
        void AddJobs(const JobHandle *, uint) override {}
        void OnJobFinished(Job *) override {}
    };

    void QueueJob(Job *job) override { QueueJobs(&job, 1); }

    void QueueJobs(Job **jobs, uint count) override {
        std::lock_guard lock(mutex);
        for (uint at = 0; at < count; ++at) {
            jobs[at]->AddRef();
            queue.push_back(jobs[at]);
        }
        queued.store(queue.size(), std::memory_order_relaxed);
    }

    void FreeJob(Job *job) override { delete job; }

    Job *take() {
        if (queued.load(std::memory_order_relaxed) == 0) return nullptr;
        std::lock_guard lock(mutex);
        if (queue.empty()) return nullptr;
        Job *job = queue.front();
        queue.pop_front();
        queued.store(queue.size(), std::memory_order_relaxed);
        return job;
    }

    void run_one_or_yield() {
        Job *job = take();
        if (job == nullptr) return std::this_thread::yield();
        job->Execute();
        job->Release();
        unfinished.fetch_sub(1);
    }

    NoBarrier barrier;
    std::mutex mutex;
    std::deque<Job *> queue;
    std::atomic<size_t> queued{0};
    std::atomic<int> unfinished{0};
};

// A stack that goes on in the heap when it is full, where Jolt's own would abort.
class Scratch final : public TempAllocator {
public:
    explicit Scratch(size_t bytes) : base(static_cast<uint8 *>(AlignedAllocate(bytes, ALIGNMENT))), size(bytes) {}
    ~Scratch() override { AlignedFree(base); }

    void *Allocate(uint bytes) override {
        if (bytes == 0) return nullptr;
        size_t rounded = AlignUp(size_t(bytes), ALIGNMENT);
        if (base == nullptr || rounded > size - top) return AlignedAllocate(rounded, ALIGNMENT);
        top += rounded;
        return base + top - rounded;
    }

    void Free(void *address, uint bytes) override {
        if (address == nullptr) return;
        if (base != nullptr && uintptr_t(address) - uintptr_t(base) < size) {
            top -= AlignUp(size_t(bytes), ALIGNMENT);
        } else {
            AlignedFree(address);
        }
    }

private:
    static constexpr size_t ALIGNMENT = 64;
    uint8 *base;
    size_t size, top = 0;
};
