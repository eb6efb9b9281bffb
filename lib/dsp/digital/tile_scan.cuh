// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/tiles.cuh"
#include "dsp/digital/tile_tallies.h"

#include <utility>

/*
 * Running totals of integers through a whole launch, in a single pass. A thread block
 * takes tile after tile. It reports each one's total, and only then finishes the one
 * before, so the totals that it needs are seldom late.
 *
 * Tiles are taken in order, by blocks that are running. Until a block has reported a tile
 * it waits only for earlier ones. So the earliest that is missing is always on its way.
 */
namespace gr::cuda::dsp {

enum class addition {
    with_carries, //!< a launch's total must fit 32 bits
    exclusive_or
};

template <addition How, class T>
__host__ __device__ T added(T a, T b)
{
    return How == addition::with_carries ? a + b : a ^ b;
}

//! Returns what \p total held before.
template <addition How>
__host__ __device__ uint64_t add_atomically(uint64_t& total, uint64_t value)
{
#ifdef __CUDA_ARCH__
    auto* address = reinterpret_cast<unsigned long long*>(&total);
    return How == addition::with_carries ? atomicAdd(address, value)
                                         : atomicXor(address, value);
#else
    return std::exchange(total, added<How>(total, value)); // the CPU takes tiles in turn
#endif
}

//! A phase that sets totals[i] to the total of value_of(thread) for the threads up to i.
template <addition How, class T, class ValueOf>
__host__ __device__ void accumulate(T (&totals)[block_threads], const ValueOf& value_of)
{
#ifdef __CUDA_ARCH__
    __shared__ T of_warps[block_threads / warp_threads];
    const unsigned lane = threadIdx.x % warp_threads;
    const unsigned warp = threadIdx.x / warp_threads;
    T total = value_of(threadIdx.x);
#pragma unroll
    for (unsigned gap = 1; gap < warp_threads; gap *= 2) {
        const T earlier = __shfl_up_sync(~0U, total, gap);
        total = lane >= gap ? added<How>(total, earlier) : total;
    }
    if (lane == warp_threads - 1) {
        of_warps[warp] = total;
    }
    __syncthreads();
#pragma unroll
    for (unsigned each = 0; each + 1 < block_threads / warp_threads; ++each) {
        const T earlier = of_warps[each];
        total = each < warp ? added<How>(total, earlier) : total;
    }
    totals[threadIdx.x] = total;
    __syncthreads();
#else
    T total = 0;
    each_thread([&](unsigned thread) {
        totals[thread] = total = added<How, T>(total, value_of(thread));
    });
#endif
}

//! A thread block's part in the scan. It lives in shared memory.
template <addition How, class T>
class tile_scan
{
public:
    /*!
     * For each of the block's tiles it calls steps.begin(tile, memory, slot), which ends
     * in a barrier. Then one thread calls steps.total(tile, slot). Later comes
     * steps.finish(tile, memory, slot, the total of all earlier tiles). The slot is one
     * of the two memory.slots, and keeps its contents in between.
     */
    template <class Steps, class Memory>
    __host__ __device__ void
    run(const tally_board& board, unsigned block, const Steps& steps, Memory& memory)
    {
        each_thread([&](unsigned thread) {
            if (thread == 0) {
                d_next = board.tiles > 1 ? next_tile(board) : 0;
            }
            GR_CUDA_NO_UNROLL
            for (unsigned word = block * block_threads + thread; word < board.stale_count;
                 word += board.blocks * block_threads) {
                board.stale[word] = 0;
            }
        });
        const unsigned none = board.tiles;
        unsigned older = none;
        for (unsigned newer = d_next, turn = 0; newer < none || older < none; turn ^= 1) {
            if (newer < none) {
                steps.begin(newer, memory, memory.slots[turn]);
            }
            // Each errand has a warp of its own, so that their delays overlap.
            accumulate<How>(d_shares, [&](unsigned thread) {
                if (thread == warp_threads && newer + 1 < none) {
                    report(board, newer, steps.total(newer, memory.slots[turn]));
                }
                if (thread == 2 * warp_threads) {
                    d_next = newer + 1 < none ? next_tile(board) : none;
                }
                return older < none ? share_before(board, older, thread) : 0;
            });
            const unsigned next = d_next;
            if (older < none) {
                steps.finish(
                    older, memory, memory.slots[turn ^ 1], d_shares[block_threads - 1]);
            }
            tile_barrier();
            older = newer;
            newer = next;
        }
    }

private:
    static constexpr unsigned parts = sizeof(T) / sizeof(uint32_t);
    static constexpr unsigned group_tiles = tally_board::group_tiles;

    __host__ __device__ static unsigned next_tile(const tally_board& board)
    {
        return add_atomically<addition::with_carries>(board.words[0], 1);
    }

    //! Waits for one \p thread's share of the total of all tiles before \p tile.
    __host__ __device__ static T
    share_before(const tally_board& board, unsigned tile, unsigned thread)
    {
        T share = 0;
        if (thread < tile % group_tiles) {
            const unsigned other = tile - tile % group_tiles + thread;
            share = awaited(board.words + board.of_tile(other, parts), 1U << thread);
        }
        GR_CUDA_NO_UNROLL
        for (unsigned group = block_threads - 1 - thread; group < tile / group_tiles;
             group += block_threads) {
            share = added<How>(share,
                               awaited(board.words + board.of_group(group, parts), ~0U));
        }
        return share;
    }

    __host__ __device__ static void
    report(const tally_board& board, unsigned tile, uint64_t total)
    {
        for (unsigned part = 0; part < parts; ++part) {
            const uint64_t word = uint64_t{ 1U << tile % group_tiles } << 32 |
                                  static_cast<uint32_t>(total >> 32 * part);
            add_atomically<How>(board.words[board.of_tile(tile, parts) + part], word);
            add_atomically<How>(
                board.words[board.of_group(tile / group_tiles, parts) + part], word);
        }
    }

    //! \p tiles has a bit for each that must be in the \p tally.
    __host__ __device__ static T awaited(const volatile uint64_t* tally, uint32_t tiles)
    {
        uint64_t total = 0;
        for (unsigned part = 0; part < parts; ++part) {
            uint64_t seen = tally[part];
            for (; seen >> 32 != tiles; seen = tally[part]) {
#ifdef __CUDA_ARCH__
                __nanosleep(200);
#endif
            }
            total |= (seen & UINT32_MAX) << 32 * part;
        }
        return static_cast<T>(total);
    }

    T d_shares[block_threads];
    unsigned d_next;
};

} // namespace gr::cuda::dsp
