// Jolt's saved state as 32-bit words: each value that it writes is padded to whole words.
#pragma once

#include <Jolt/Physics/StateRecorder.h>

class WordWriter final : public StateRecorder {
public:
    // Overwrites `words`, which only ever grows.
    explicit WordWriter(std::vector<uint32> &words) : words(words) {}

    Span<uint32> written() const { return {words.data(), count}; }

    void WriteBytes(const void *data, size_t bytes) override {
        size_t end = count + (bytes + 3) / 4;
        if (end > words.size()) words.resize(2 * end);
        words[end - 1] = 0;
        std::memcpy(&words[count], data, bytes);
        count = end;
    }

    void ReadBytes(void *, size_t) override {}
    bool IsEOF() const override { return true; }
    bool IsFailed() const override { return false; }

private:
    std::vector<uint32> &words;
    size_t count = 0;
};

// Past its end it gives zeros.
class WordReader final : public StateRecorder {
public:
    explicit WordReader(Span<uint32> words) : rest(words) {}

    void ReadBytes(void *data, size_t bytes) override {
        size_t count = (bytes + 3) / 4;
        if (count > rest.count) {
            std::memset(data, 0, bytes);
            return;
        }
        std::memcpy(data, rest.items, bytes);
        rest = {rest.items + count, rest.count - count};
    }

    void WriteBytes(const void *, size_t) override {}
    bool IsEOF() const override { return rest.count == 0; }
    bool IsFailed() const override { return false; }

private:
    Span<uint32> rest;
};

static_assert(sizeof(size_t) == 8, "the contact cache's counts are two words each");
